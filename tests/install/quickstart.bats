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
    for prefix in "my prefix" "copy(1)"; do
        run -1 quickstart --prefix "$prefix"
        [[ $output == *"spaces or punctuation"* && ! -e $prefix ]]
    done
}

# Runs quickstart with only the libraries in ./libraries, and with a make that notes its goals in ./goals.
rebuild() {
    : >goals
    PATH=$PWD/stubs:$PATH PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD/libraries quickstart --tools-only --prefix prefix
}

add_library() {
    printf 'Name: %s\nDescription:\nVersion: %s\nLibs: -l%s\n' "$1" "$2" "$1" >"libraries/$1.pc"
}

@test "a library that was installed or upgraded since the last build is noticed" {
    mkdir stubs libraries
    # shellcheck disable=SC2016
    printf '#!/bin/bash\n[[ $1 =~ ^(clean|install|-j) ]] || exec %q "$@"\necho "$1" >>%q\n' \
        "$(command -v make)" "$PWD/goals" >stubs/make
    chmod +x stubs/make
    for library in jansson ncursesw otf2; do
        add_library "$library" 3.0
    done
    rebuild
    run -2 make -C build test-programs
    [[ $output == *"the tests need cmocka"* ]]

    add_library cmocka 1.1
    rebuild
    grep -q '^CMOCKA_LIBS = -lcmocka' build/Makefile
    run -1 grep clean goals

    add_library jansson 3.1
    rebuild
    grep -q clean goals
}
