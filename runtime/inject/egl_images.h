// Follows EGL images that are made from textures and renderbuffers. An image keeps its source's
// storage, and so does each object that is given the image, in any context. The storage counts
// once, until the last of them has gone. An image from outside OpenGL has no size that a call
// shows.
#pragma once

#include "inject/context.h"

// The object gives up its own storage for the image's. object_calls.lua has the calls.
void fg_egl_image_give(fg_context *context, GLenum kind, GLuint name, const void *image,
                       bool is_immutable);
// A display's images end with it.
void fg_egl_images_terminate(const void *display);
