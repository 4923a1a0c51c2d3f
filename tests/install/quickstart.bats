# What quickstart says when it cannot go on.
load ../support/common

quickstart() {
    "$SOURCE_DIR/quickstart" --build-dir build "$@"
}

@test "usage errors exit with 2" {
    run -2 quickstart --prefix
    [[ $output == *"--prefix takes a path"* ]]
    run -2 quickstart --starpu-tarball=absent.tar.gz
    [[ $output == *"absent.tar.gz is not a file"* ]]
    run -2 quickstart tset
    [[ $output == *"'tset' is not an option"* ]]
}

@test "with --prefix, every missing library is named at once" {
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD run -1 quickstart --no-cuda --prefix prefix
    [[ $output == *jansson*ncursesw*hwloc* ]]
}

@test "--cuda without a compiler, and a prefix that make cannot handle, are refused" {
    run -1 quickstart --cuda --prefix prefix NVCC="$PWD/nvcc"
    [[ $output == *"--cuda needs the CUDA toolkit"* ]]
    run -1 quickstart --prefix "my prefix"
    [[ $output == *"spaces or punctuation"* && ! -e "my prefix" ]]
}
