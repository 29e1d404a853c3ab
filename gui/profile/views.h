#pragma once

#include "gui/profile/profile_view.h"

namespace glyphscope::gui {

ProfileView* makeStagesView(Profiler& profiler);
ProfileView* makeOperatorsView(Profiler& profiler);
ProfileView* makeTimelineView(Profiler& profiler);
ProfileView* makeMemoryView(Profiler& profiler);
ProfileView* makeModelView(Profiler& profiler);
ProfileView* makeCompareView(Profiler& profiler);

} // namespace glyphscope::gui
