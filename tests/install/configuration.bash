# shellcheck shell=bash disable=SC2154 # tests/install/installed has the folders
# The commented configuration.

the_configuration_sets_only_the_drain() {
    lkd --check-config "$DESTDIR$exampledir/lkd.conf"
    same "$(grep '^[^#;]' "$DESTDIR$exampledir/lkd.conf" | xargs)" "[daemon] drain = 10s"
    lkd --check-config "$DESTDIR$configdir/lkd.conf"
    [[ $DESTDIR ]] || lkd --check-config
}
run_test the_configuration_sets_only_the_drain

# The examples' users and groups become ones that every machine has, and their module is supplied.
every_example_is_valid() {
    sed -E 's/^;//; s/alice|wheel|robots/root/g; s/^(socket-group =).*/\1 root/' "$DESTDIR$exampledir/lkd.conf" >all.conf
    mkdir modules
    cp "$here/consumer/squares.c" modules/filters.c
    (($(grep -c '^[a-z]' all.conf) > 20))
    lkd --check-config all.conf
    echo 'no-such-key = 1' >>all.conf
    exits_with 2 lkd --check-config all.conf
}
run_test every_example_is_valid

an_edited_configuration_is_kept() {
    local file=$PWD/root$configdir/lkd.conf make=(make -s -C "$builddir" DESTDIR="$PWD/root")
    "${make[@]}" install
    cmp "$file" "$DESTDIR$exampledir/lkd.conf"
    "${make[@]}" uninstall
    same "$(find root ! -type d)" ""

    "${make[@]}" install
    echo '# edited' >>"$file"
    "${make[@]}" install
    "${make[@]}" uninstall
    same "$(find "$PWD/root" ! -type d)" "$file"
    same "$(tail -n 1 "$file")" '# edited'
}
run_test an_edited_configuration_is_kept
