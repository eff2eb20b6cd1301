/* The debugger, served over the Debug Adapter Protocol. One process has one session. */
#pragma once
#include "server/host/transport.h"

extern const Service adapter_service;
