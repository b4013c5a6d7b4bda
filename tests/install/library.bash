# shellcheck shell=bash disable=SC2154 # tests/install/installed has the folders
# The installed programs, and programs built against the installed library.

the_programs_run_a_job() {
    same "$(command -v lkd lkctl)" "$DESTDIR$bindir/lkd"$'\n'"$DESTDIR$bindir/lkctl"
    contains "$(ldd "$DESTDIR$bindir/lkctl")" "$libdir/liblk.so"
    echo $'%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 3\n2 2 4' >a.mtx
    lkd --backend cpu --partition control=1 -- lkctl submit spmv a.mtx --partition control -o y.txt
    same "$(xargs <y.txt)" "3 4"
}
run_test the_programs_run_a_job

prints_its_product() {
    contains "$(LD_LIBRARY_PATH=$DESTDIR$libdir lkd --backend cpu -- "$1")" "y = (1999, -998)"
}

# ./sum_squares runs the kernel of consumer/squares.c over 0..9.
build_module_user() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs lk)"
    cc -o sum_squares "$here/consumer/sum_squares.c" "${flags[@]}" -Wl,-rpath,"$DESTDIR$libdir"
}

a_program_builds_with_make() {
    cp "$DESTDIR$exampledir/control_loop.c" .
    make -f "$here/consumer/consumer.mk"
    prints_its_product ./control_loop
}
run_test a_program_builds_with_make pkg-config

a_program_builds_with_cmake() {
    cp "$DESTDIR$exampledir/control_loop.c" "$here/consumer/CMakeLists.txt" .
    cmake -S . -B out
    cmake --build out
    prints_its_product out/control_loop
}
run_test a_program_builds_with_cmake pkg-config cmake

a_module_builds_against_the_header_and_runs() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags lk)"
    cp "$here/consumer/squares.c" .
    cc -Wall -Wextra -Werror "${flags[@]}" -c squares.c
    cc -Wall -Wextra -Werror "${flags[@]}" -c "$here/../kernels/modules/samples.c"
    build_module_user
    printf '[modules]\nload = squares.c\n' >lkd.conf
    same "$(lkd --backend cpu --config lkd.conf -- ./sum_squares)" 285
}
run_test a_module_builds_against_the_header_and_runs pkg-config

# Preprocessing it takes no toolkit.
the_header_for_cuda_is_there_and_finds_the_library_header() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags lk)"
    touch cuda.h
    echo '#include <lk_cuda.h>' | cc -I. "${flags[@]}" -E -x c - >expanded
    grep -q 'lk_cuda_map(' expanded
    grep -q 'lk_buffer_export(' expanded
}
run_test the_header_for_cuda_is_there_and_finds_the_library_header pkg-config
