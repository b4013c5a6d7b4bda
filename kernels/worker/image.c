/* Puts the resident kernel's image into the program. */
__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        ".global resident_image\n"
        ".hidden resident_image\n"
        "resident_image:\n"
        ".incbin \"kernels/worker/resident.fatbin\"\n"
        ".popsection\n");
