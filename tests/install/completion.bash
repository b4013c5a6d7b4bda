# shellcheck shell=bash disable=SC2154 # tests/install/installed has the folders
# Bash completion.

# offers WORD...: what a tab after the last word brings, as Bash would ask for it.
offers() (
    set +e
    # shellcheck source=/dev/null
    . "$DESTDIR$completiondir/$1"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    local current=${COMP_WORDS[COMP_CWORD]}
    "$(complete -p "$1" | sed 's/.*-F \([^ ]*\).*/\1/')" "$1" "${current#=}"
    echo "${COMPREPLY[*]}"
)

commands_and_kinds_are_completed() {
    same "$(offers lkctl par)" partition
    same "$(offers lkctl partition '')" "create delete list resize"
    same "$(offers lkctl module '')" "list load unload"
    same "$(offers lkctl submit k)" kernel
    same "$(offers lkctl --json --socket s submit p)" "permute poisson"
    same "$(offers lkctl latency --period = 1ms sp)" spmv
    # Bash then offers files.
    same "$(offers lkctl submit spmv '')" ""
    contains " $(offers lkd -- lkc) " " lkctl "
}
run_test commands_and_kinds_are_completed

options_and_their_values_are_completed() {
    same "$(offers lkctl submit ga --mutation-)" "--mutation-eta --mutation-rate"
    same "$(offers lkctl submit spmv a.mtx --precision '')" "single double"
    same "$(offers lkctl submit spmv a.mtx --format =)" "auto csr coo"
    same "$(offers lkctl submit spmv a.mtx --format = cs)" csr
    same "$(offers lkctl submit -o '')" ""
    same "$(offers lkd --disp)" "--dispatcher-core --dispatcher-priority"
    same "$(offers lkd --backend c)" "cuda cpu"
}
run_test options_and_their_values_are_completed

names_come_from_the_daemon() {
    same "$(offers lkctl --socket d.sock submit noop --partition '')" ""
    lkd --backend cpu --socket d.sock --partition control=1 --partition vision=1 &
    daemon=$!
    trap 'kill $daemon; wait $daemon' EXIT
    timeout 10 sh -c 'until lkctl --socket d.sock load mesh grid:4x4; do sleep 0.05; done'
    same "$(offers lkctl --socket d.sock submit noop --partition '')" "shared control vision"
    same "$(offers lkctl --socket = d.sock partition delete '')" "control vision"
    same "$(LK_SOCKET=d.sock offers lkctl partition resize v)" vision
    same "$(offers lkctl --socket d.sock drop '')" mesh
    printf '#include <lk_module.h>\nLK_KERNEL(clear, (i), "y = 0", LK_WRITE(float, y, "y")) { y[i] = 0; }\n' |
        lkctl --socket d.sock module load - --name mine
    same "$(offers lkctl --socket d.sock module unload '')" mine
    same "$(offers lkctl --socket d.sock submit kernel '')" clear
}
run_test names_come_from_the_daemon
