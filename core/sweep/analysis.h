#pragma once

// The whole analysis of a sweep's scores, for the views and figures that use most of it.
#include "core/sweep/captions.h"
#include "core/sweep/conclusions.h"
#include "core/sweep/pivot.h"
#include "core/sweep/ranking.h"
#include "core/sweep/run_groups.h"
#include "core/sweep/seed_mean.h"
#include "core/sweep/sweep_metric.h"
#include "core/sweep/sweep_tables.h"
