/* The loop that most people would write, for the compiler to vectorise. */
static void NAMED(const struct lw_block *block, REAL softening_squared)
{
    const size_t count = block->stride;
    const REAL *restrict x = block->points, *restrict y = x + count, *restrict z = y + count;
    const REAL *restrict mass = z + count;
    for (size_t i = 0; i < count; i++) {
        REAL ax = 0, ay = 0, az = 0;
        for (size_t j = 0; j < count; j++) {
            const REAL dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            const REAL root = 1 / sqrt(softening_squared + dx * dx + dy * dy + dz * dz);
            const REAL pull = mass[j] * root * root * root;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        block->sums[i] = ax;
        block->sums[count + i] = ay;
        block->sums[2 * count + i] = az;
    }
}

#undef NAMED
#undef REAL
