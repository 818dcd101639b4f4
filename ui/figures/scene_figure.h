#pragma once

#include "ui/graphics/figure.h"
#include "ui/graphics/tour_scene.h"

namespace tourlab::ui {

/// A grid of scenes; 0 columns selects as many as fit. The caption of a single scene becomes the title.
Figure makeSceneFigure(const QString& name, const QString& title, std::vector<TourScene> scenes,
                       int columns = 0, const Viewport& viewport = {});

/// The callback returns each frame, on any thread. All frames must have the same cities and caption line
/// count.
Figure makeSceneAnimation(const QString& name, const QString& title, int frameCount,
                          const std::function<TourScene(int)>& makeScene, const Viewport& viewport = {});

}  // namespace tourlab::ui
