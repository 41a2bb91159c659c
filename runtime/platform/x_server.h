// An X server resets when its last client leaves, and turns away those that come meanwhile. That
// hits programs that are started one after another, as under xvfb-run.
#pragma once

// Stays a client of the server that DISPLAY names, if there is one, until this process ends.
void fg_keep_x_server_from_resetting(void);
