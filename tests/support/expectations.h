#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/fixtures.h"

#define EXPECT_CONTAINS(text, part) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))

/// Expects an InputError whose message contains `part`.
#define EXPECT_INPUT_ERROR(statement, part) \
  EXPECT_CONTAINS(::tourlab::testing::captureInputError([&] { statement; }), part)

#define SKIP_WITHOUT_SHARED_DATA()                                            \
  if (!std::filesystem::exists(::tourlab::testing::getSharedDataDirectory())) \
  GTEST_SKIP() << "../shared/data is absent"
