# shellcheck shell=bash disable=SC2154 # tests/install/installed has the folders
# The systemd units, as far as they can be tested without systemd as the first process.

# Copies the units here, with the paths of the programs and the configuration under DESTDIR.
copy_units() {
    local unit
    for unit in "$DESTDIR$unitdir"/lkd*.{service,socket}; do
        sed -e "s|=$bindir/lk|=$DESTDIR$bindir/lk|" -e "s|=$configdir/|=$DESTDIR$configdir/|" "$unit" >"${unit##*/}"
    done
}

# setting UNIT KEY: its value for GPU 0, with /run/lkd moved here.
setting() {
    sed -n "s/^$2=//p" "$1" | sed -e 's/%i/0/' -e "s|/run/lkd/|$PWD/|"
}

the_units_verify() {
    copy_units
    same "$(systemd-analyze verify --recursive-errors=no ./lkd{,@0,@1}.{service,socket} 2>&1)" ""
    # Its manual page comes with the driver.
    same "$(systemd-analyze verify --recursive-errors=no --man=no ./lkd-mps.service 2>&1)" ""
}
run_test the_units_verify systemd-analyze man

the_services_score_one_or_lower() {
    copy_units
    # The threshold is in tenths.
    systemd-analyze security --offline=true --threshold=10 ./lkd.service
    systemd-analyze security --offline=true --threshold=10 ./lkd@0.service
    sed -i '/^User=/d' lkd.service
    exits_with 1 systemd-analyze security --offline=true --threshold=10 ./lkd.service
}
run_test the_services_score_one_or_lower systemd-analyze

sysusers_makes_the_user_and_the_sockets_group() {
    mkdir etc
    fakeroot systemd-sysusers --root="$PWD" - <"$DESTDIR$sysusersdir/lkd.conf"
    grep "^$(setting "$DESTDIR$unitdir/lkd.service" User):" etc/passwd
    grep "^$(setting "$DESTDIR$unitdir/lkd.socket" SocketGroup):" etc/group
    grep "^$(setting "$DESTDIR$unitdir/lkd@.socket" SocketGroup):" etc/group
}
run_test sysusers_makes_the_user_and_the_sockets_group systemd-sysusers fakeroot

the_services_commands_start_and_reload_it() {
    copy_units
    cp "$(setting lkd.service Environment=LKD_CONFIG)" lkd.conf
    local socket reload
    socket=$(setting lkd.socket ListenStream) reload=$(setting lkd.service ExecReload)
    systemd-socket-activate --listen="$socket" -E LKD_CONFIG="$PWD/lkd.conf" -E LD_LIBRARY_PATH \
        sh -c "exec $(setting lkd.service ExecStart) --backend cpu" &
    daemon=$!
    trap 'kill $daemon' EXIT
    timeout 10 sh -c "until test -S '$socket'; do sleep 0.05; done"

    printf '[partition control]\nsms = 1\n' >>lkd.conf
    lkctl --socket "$socket" submit noop --partition control
    printf '[partition vision]\nsms = 1\n' >>lkd.conf
    sh -c "$reload"
    echo 'sms = many' >>lkd.conf
    exits_with 1 sh -c "$reload"
    lkctl --socket "$socket" submit noop --partition vision

    trap - EXIT
    kill "$daemon"
    wait "$daemon"
}
run_test the_services_commands_start_and_reload_it systemd-socket-activate

# Not with 2, after which systemd would give up.
the_template_exits_with_one_without_a_gpu() {
    copy_units
    LKD_CONFIG=$(setting lkd@.service Environment=LKD_CONFIG) CUDA_VISIBLE_DEVICES='' \
        exits_with 1 timeout 30 sh -c "exec $(setting lkd@.service ExecStart)"
}
run_test the_template_exits_with_one_without_a_gpu

the_sandbox_allows_lkds_system_calls() {
    local syscalls=$here/../../scripts/syscalls
    "$syscalls" allowed "$DESTDIR$unitdir/lkd.service" >list
    cp "$here/consumer/squares.c" .
    build_module_user
    printf '[partition control]\nsms = 1\nallow = root, @root\n[modules]\nload = squares.c\n' >lkd.conf
    "$syscalls" forbidden list lkd --config lkd.conf --backend cpu --dispatcher-core 0 --dispatcher-priority 1 -- \
        sh -ec 'lkctl latency --partition control --period 1ms --duration 200ms --load spmv grid:16x16 || test $? = 4
                echo >>squares.c
                lkctl reload
                ./sum_squares
                lkctl submit poisson random:15x15
                lkctl submit ga cities:20 --generations 5
                lkctl status'
    exits_with 1 "$syscalls" forbidden list chown "$EUID" lkd.conf >found
    contains "$(cat found)" chown
}
run_test the_sandbox_allows_lkds_system_calls systemd-analyze strace pkg-config
