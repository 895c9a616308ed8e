/* stb is headers alone on most systems, so its PNG writer is compiled here. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>
