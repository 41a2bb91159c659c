// A backend that draws nothing and needs no driver, for testing the half of gfx/ that records.
// It has no timestamps, and whatever is read from it is zeros.
//
// It compiles nothing either. A shader takes what its source declares on lines of these forms:
//   uniform TYPE NAME;    uniform TYPE NAME[LENGTH];    in TYPE NAME;
//   uniform NAME {        buffer NAME {
#pragma once

#include "gfx/device.h"

// Give fg_device_create no `get_proc` for it.
extern const fg_gfx_backend fg_null_backend;
