/* A ring buffer of bytes.
 *
 * Copyright (c) 2024 Acme. All rights reserved.
 */
#include <stdlib.h>
#include "ring.h"

#define RING_SIZE 64
/* The slot after `at`. */
#define NEXT(at) \
    (((at) + 1) % RING_SIZE)

/* Bytes in the order in which they came. */
typedef struct ring {
    unsigned char bytes[RING_SIZE];
    int head, tail;
} ring_t;

enum ring_error { RING_FULL, RING_EMPTY };

typedef void (*ring_callback)(ring_t *ring);

static const char *messages[] = {"full", "empty"};

int ring_length(const ring_t *ring);

/* Returns an empty ring, or NULL. */
ring_t *ring_new(void) {
    return calloc(1, sizeof(ring_t));
}

#ifdef RING_CHECKS
static int
is_full(const ring_t *ring,
        int reserved)
{
    return NEXT(ring->head + reserved) == ring->tail;
}
#endif

RING_API int ring_push(ring_t *ring, unsigned char byte) {
    ring->bytes[ring->head] = byte;
    ring->head = NEXT(ring->head);
    return 0;
}
