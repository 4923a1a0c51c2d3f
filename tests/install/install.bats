# The installation in $INSTALL_PREFIX, used from outside the build.
# shellcheck disable=SC2046,SC2086
load ../support/common

PROGRAMS=(laneway-lanes laneway-nbody laneway-run laneway-top laneway-trace)

setup() {
    [[ -n ${INSTALL_PREFIX-} ]] || skip "needs an installation: use ./quickstart test or make installcheck"
    PATH=$INSTALL_PREFIX/bin:$PATH
    export PKG_CONFIG_PATH=$INSTALL_PREFIX/lib/pkgconfig:${PKG_CONFIG_PATH-}
    SANITIZERS=$(grep -m1 -oE -- '-fsanitize=[a-z,]+' "$BUILD_DIR/Makefile") || true
}

completions() {
    # shellcheck source=build-aux/completion.bash
    source "$INSTALL_PREFIX/share/bash-completion/completions/$1"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _laneway "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "the installed programs run the main job and report on it" {
    run -0 ldd "$INSTALL_PREFIX/bin/laneway-nbody"
    [[ $output == *"=> $INSTALL_PREFIX/lib/liblaneway.so"* ]]
    laneway-run --clients 2 --trace run -- laneway-nbody --bodies 500 --steps 3
    laneway-trace check run
    run -0 laneway-trace report run
    [[ $output == *compute* ]]
}

@test "C and C++ programs build with pkg-config alone" {
    cc $SANITIZERS -x c "$SOURCE_DIR/tests/install/program.c" $(pkg-config --cflags --libs laneway) -o in-c
    c++ $SANITIZERS -x c++ "$SOURCE_DIR/tests/install/program.c" $(pkg-config --cflags --libs laneway) -o in-c++
    [ "$(laneway-run ./in-c)" = 42 ]
    [ "$(laneway-run ./in-c++)" = 42 ]
}

@test "each public header compiles alone, as C and as C++" {
    for header in "$SOURCE_DIR"/runtime/include/*.h; do
        for language in c c++; do
            mpicc -fsyntax-only -x $language $(pkg-config --cflags laneway) - <<<"#include <${header##*/}>"
        done
    done
}

@test "the library exports the pinned symbols and no others" {
    nm -D --defined-only --format=just-symbols "$INSTALL_PREFIX/lib/liblaneway.so" | LC_ALL=C sort |
        diff "$SOURCE_DIR/tests/install/exports.txt" -
}

@test "the tools link no MPI, StarPU or CUDA" {
    ldd "$INSTALL_PREFIX"/bin/laneway-{top,trace} >libraries
    run -1 grep -E 'lib(mpi|starpu|cuda|laneway)' libraries
}

@test "every program has a version, a usage error, and a man page with all its options" {
    for program in "${PROGRAMS[@]}"; do
        run -0 "$program" --version
        [[ $output == *" $(pkg-config --modversion laneway)"* ]]
        run -2 "$program" --no-such-option
        options=$(completions "$program" --)
        [[ $options == *--help* ]]
        sed 's/\\-/-/g' "$INSTALL_PREFIX/share/man/man1/$program.1" >page
        for option in $options; do
            [[ $option =~ ^--(help|usage|version)$ ]] || grep -qF -- "$option" page ||
                { echo "$program.1 lacks $option" && false; }
        done
    done
}

@test "bash completes options and sub-commands" {
    [ "$(completions laneway-run --cl)" = --clients ]
    [ "$(completions laneway-trace rep)" = report ]
    [ "$(completions laneway-trace report --js)" = --json ]
}
