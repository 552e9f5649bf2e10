// Coordinates need every bit that the fragment stage has. Colours can be COARSE, which the program defines.
#ifdef GL_FRAGMENT_PRECISION_HIGH
#define FINE highp
#else
#define FINE mediump
#endif
