/* The resident kernel's images. */
#include "kernels/worker/embed.h"

EMBED(resident_image, "kernels/worker/resident.fatbin");
EMBED(relocatable_image, "kernels/worker/relocatable.fatbin");
