#pragma once

#include <QCoreApplication>
#include <QString>

namespace tourlab {

/// QObject::tr for code outside a QObject.
inline QString tr(const char* text) { return QCoreApplication::translate("TourLab", text); }

}  // namespace tourlab
