# shellcheck shell=bash disable=SC2154 # tests/install/installed has the folders
# The man pages, against what the programs and the header say of themselves, and the manual's links.

# mentions PAGE: the page has each line of standard input, as whole words. There must be some.
mentions() {
    local page words count=0
    page=" $(MANWIDTH=2000 man "$1" | tr -c 'a-zA-Z0-9_-' ' ') "
    while read -r words; do
        [[ $page == *" $words "* ]] || fail "the page $1 lacks \"$words\""
        count=$((count + 1))
    done
    ((count > 3))
}

options_of() {
    "$1" --help | grep -E '^  (-., |    )--' | grep -oE -- '--[a-z-]+'
}

the_pages_render_without_warnings() {
    local page
    for page in 'lkctl(1)' 'liblk(3)' 'lkd.conf(5)' 'lkd(8)'; do
        LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings=w "$page" >text 2>warnings
        same "$(cat warnings)" ""
        contains "$(cat text)" "lkd $(lkctl --version | cut -d ' ' -f 2)"
        exits_with 1 grep -E '@[A-Za-z]+@' text
    done
}
run_test the_pages_render_without_warnings man

the_pages_have_every_option_and_command() {
    options_of lkd | mentions lkd
    options_of lkctl | mentions lkctl
    lkctl --help | sed -En '/^(Commands|Kinds):/,/^$/ s/^  ([a-z]+( [a-z]+)?) .*/\1/p' | mentions lkctl
}
run_test the_pages_have_every_option_and_command man

every_key_is_in_the_file_and_its_page() {
    sed -En 's/^;?([a-z-]+) =.*/\1/p' "$DESTDIR$exampledir/lkd.conf" >keys
    mentions lkd.conf <keys
    # All of lkd's options but these are keys.
    same "$(options_of lkd | cut -c 3- | grep -vxFf keys | sort -u | xargs)" \
        "check-config config help partition usage version"
}
run_test every_key_is_in_the_file_and_its_page man

the_librarys_page_names_only_what_exists() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags lk)"
    man liblk | grep -oE '\blk_[a-z_]+\(|\bLK_(OK|LATE|ERR_[A-Z]+)' | tr -d '(' >names
    (($(wc -l <names) > 20))
    { echo '#include <lk.h>' && echo 'void use(void) {' && sed 's/.*/(void)&;/' names && echo '}'; } |
        cc "${flags[@]}" -fsyntax-only -x c -
}
run_test the_librarys_page_names_only_what_exists man pkg-config

the_manuals_links_lead_to_installed_files() {
    local top page target count=0
    top=$(dirname "$DESTDIR$exampledir")
    for page in "$top"/README.md "$top"/docs/*.md; do
        while read -r target; do
            [[ $target == /* ]] && target=$DESTDIR$target || target=${page%/*}/$target
            [[ -e $target ]] || fail "${page##*/} links to $target"
            count=$((count + 1))
        done < <(grep -oP '\]\(\K[^():# ]*[./][^():# ]*(?=[#)])' "$page")
    done
    ((count > 100))
}
run_test the_manuals_links_lead_to_installed_files
