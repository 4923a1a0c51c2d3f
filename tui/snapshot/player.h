/* A replay's clock. */
#ifndef LANEWAY_TUI_PLAYER_H
#define LANEWAY_TUI_PLAYER_H

#include "tui/snapshot/snapshot.h"

enum lw_command {
    LW_COMMAND_NONE,
    LW_COMMAND_QUIT,
    LW_COMMAND_PAUSE, /* or go on */
    LW_COMMAND_SLOWER,
    LW_COMMAND_FASTER,
    LW_COMMAND_BACK,
    LW_COMMAND_FORWARD,
    LW_COMMAND_RESTART,
    LW_COMMAND_FINISH
};

/* Starts at `start`. A `speed` of 0 means real time, or slower if that would be over within 10 s. */
struct lw_replay lw_player_start(int64_t start, int64_t length, double speed);
void lw_player_tick(struct lw_replay *replay, int64_t passed);
/* `start` is where a restart leads. */
void lw_player_obey(struct lw_replay *replay, enum lw_command command, int64_t start);

#endif
