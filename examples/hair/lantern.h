/* The constant buffers of Lantern, a made-up renderer that was there before its materials came from Mordant. */

#include <stdint.h>

typedef struct {
  float direction[3]; /* The way that the light travels. */
  float cosInner;
  float position[3];
  float cosOuter;
  float radiance[3];
  uint32_t cookie;
} LanternSpot;

typedef struct {
  float worldToClip[16];
  float previousWorldToClip[16];
  float eye[3];
  float exposure;
  float skyColor[4];
  float groundColor[4];
  uint32_t frameNumber;
  uint32_t debugView;
  uint32_t spotCount;
  uint32_t padding;
  LanternSpot spots[4];
} LanternView;

typedef struct {
  uint32_t objectId;
  uint32_t flags;
  float lodFade;
  float scale;
  float rotation[4]; /* A unit quaternion. */
  float translation[3];
} LanternObject;

/* Its two buffer slots. */
enum { LANTERN_VIEW_SLOT = 4, LANTERN_OBJECT_SLOT = 5 };
