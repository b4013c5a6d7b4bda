/* liblk as other programs meet it. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "tests/support/client.h"

START_TEST(the_example_prints_its_product)
{
    for (int ring = 0; ring < 2; ring++) {
        struct outcome example =
            shell("LK_TRANSPORT=%s lkd --backend cpu -- control_loop", ring ? "ring" : "socket");
        ck_assert_msg(example.status == 0, "%.2000s", example.err);
        assert_contains(example.out, "y = (1999, -998)");
    }
    struct outcome alone = shell("LK_SOCKET=absent.sock control_loop");
    ck_assert_int_eq(alone.status, 1);
    assert_contains(alone.err, "no daemon");
}
END_TEST

static double number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

START_TEST(the_fluid_example_takes_the_divergence_out)
{
    struct outcome example = shell("lkd --backend \"$BACKEND\" -- fluid");
    ck_assert_msg(example.status == 0, "%.2000s", example.err);
    assert_contains(example.out, "pressure step on 64x64: median ");
    assert_contains(example.out, " of 500 were late");
    ck_assert_double_gt(number_after(example.out, "largest divergence: "), 0.1);
    ck_assert_double_lt(number_after(example.out, " before, "), 1e-11);
}
END_TEST

START_TEST(the_ask_tell_example_finds_its_curve)
{
    struct outcome example = shell("lkd --backend \"$BACKEND\" -- ask_tell");
    ck_assert_msg(example.status == 0, "%.2000s", example.err);
    ck_assert_double_eq_tol(number_after(example.out, "amplitude "), 2, 0.1);
    ck_assert_double_eq_tol(number_after(example.out, "decay "), 0.5, 0.05);
    ck_assert_double_eq_tol(number_after(example.out, "frequency "), 7, 0.05);
}
END_TEST

/* Reads the symbol table itself, since a host that runs the tests need not have nm. */
START_TEST(the_library_exports_only_its_own_names)
{
    Dl_info library;
    ck_assert(dladdr(dlsym(RTLD_NEXT, "lk_connect"), &library));
    char *file = file_read(library.dli_fname, NULL);
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff), *table = sections;
    while (table->sh_type != SHT_DYNSYM)
        table++;

    const ElfW(Sym) *symbols = (const void *)(file + table->sh_offset);
    int exported = 0;
    /* Local symbols come first, and the version's name is an absolute one. */
    for (size_t i = table->sh_info; i < table->sh_size / sizeof *symbols; i++) {
        if (symbols[i].st_shndx == SHN_UNDEF || symbols[i].st_shndx == SHN_ABS)
            continue;
        const char *name = file + sections[table->sh_link].sh_offset + symbols[i].st_name;
        ck_assert_msg(strncmp(name, "lk_", 3) == 0, "liblk exports %s", name);
        exported++;
    }
    ck_assert_int_gt(exported, 50);
    free(file);
}
END_TEST

SUITE(client_library)
{
    suite_add(the_example_prints_its_product, ONCE);
    suite_add(the_fluid_example_takes_the_divergence_out, EACH_BACKEND);
    suite_add(the_ask_tell_example_finds_its_curve, EACH_BACKEND);
    suite_add(the_library_exports_only_its_own_names, ONCE);
}
