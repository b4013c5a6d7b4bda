/* The resident kernel's images. */
#include "protocol/embed.h"

EMBED(resident_image, "kernels/worker/resident.fatbin");
EMBED(relocatable_image, "kernels/worker/relocatable.fatbin");
