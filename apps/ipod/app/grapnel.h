// Between main.m and the static library. src/lib.rs describes each function.
#include <stdbool.h>
#include <stdint.h>

// In the library.
void grapnel_start(const char *bundle, const char *documents);
void grapnel_frame(double seconds, uint32_t framebuffer, uint32_t width, uint32_t height);
void grapnel_touch(uintptr_t finger, float x, float y, uint32_t width, uint32_t height, bool lifted);
void grapnel_screenshot(void);
void grapnel_set_active(bool active);

// In main.m.
const void *grapnel_find_gl(const char *name);
void grapnel_alert(const char *words);
