/* Puts a file into the program. */
#ifndef PROTOCOL_EMBED_H
#define PROTOCOL_EMBED_H

/* Its bytes go from `name` up to `name`_end, where there is a zero. The assembler looks in the build's top.
 */
#define EMBED(name, path)                                    \
    __asm__(".pushsection .rodata\n"                         \
            ".balign 16\n"                                   \
            ".global " #name ", " #name "_end\n"             \
            ".hidden " #name ", " #name "_end\n" #name ":\n" \
            ".incbin \"" path "\"\n" #name "_end:\n"         \
            ".byte 0\n"                                      \
            ".popsection\n")

#endif
