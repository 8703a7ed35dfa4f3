/* The limits of a ball or a saddle, from the keys of a joint or a tie. */
#pragma once

#include "math/socket.h"
#include "scene/thing.h"

/* False if it has none. They are measured from `declared`, unless the joint says otherwise. */
bool joint_socket(const struct thing *joint, struct quat declared, struct socket *socket);
