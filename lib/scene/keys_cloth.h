#pragma once
#define KEY_FLUTTER ((enum key)(KEY_USER + 1))
