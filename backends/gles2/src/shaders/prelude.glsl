// Coordinates need every bit that the fragment stage has. Colours need only mediump.
#ifdef GL_FRAGMENT_PRECISION_HIGH
#define FINE highp
#else
#define FINE mediump
#endif
