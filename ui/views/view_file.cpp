#include "ui/views/view_file.h"

#include <QDir>
#include <QFile>
#include <QJsonDocument>
#include <functional>
#include "core/formats/safetensors.h"
#include "core/run/run_directory.h"
#include "core/support/files.h"
#include "core/support/names.h"
#include "ui/graphics/text_format.h"
#include "ui/models/import_choices.h"
#include "ui/views/view_dataset.h"
#include "ui/widgets/model_picker.h"

namespace tourlab::ui {

namespace {

constexpr qint64 kMaxViewFileBytes = qint64{256} << 20;

// Calls `visit(source, step)` for each model that `state` names, and stores what it changes.
void visitModels(PageState& state, const std::function<void(QString& source, qlonglong& step)>& visit) {
  for (const auto& [sourceKey, stepKey] : {std::pair(state_key::kModel, state_key::kCheckpoint),
                                           {state_key::kComparisonModel, state_key::kComparisonCheckpoint}}) {
    QString source = state.value(sourceKey).toString();
    qlonglong step = state.value(stepKey, -1).toLongLong();
    if (source.isEmpty()) continue;
    visit(source, step);
    state.insert({{sourceKey, source}, {stepKey, step}});
  }
  if (!state.contains(state_key::kModels)) return;
  QStringList sources = state[state_key::kModels].toStringList();
  for (QString& source : sources) {
    qlonglong step = -1;
    visit(source, step);
  }
  state[state_key::kModels] = sources;
}

struct EncodedModel {
  QString name;
  std::string bytes;
};

// Returns nullopt if the model is missing or unreadable.
std::optional<EncodedModel> encodeModel(const QString& source, qlonglong step) {
  try {
    const ModelSource model = ModelPicker::makeModelSource(
        source.toStdString(), step < 0 ? std::nullopt : std::optional<std::int64_t>(step));
    const QFileInfo file(source);
    const QString name = file.isDir() ? file.fileName() : file.completeBaseName();
    return EncodedModel{step < 0 ? name : QString("%1-step-%2").arg(name).arg(step),
                        encodeSafetensors(model.load().model.save())};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Hashes the checkpoint file of a model without decoding it. Returns an empty string if it is unreadable.
QString hashCheckpointFile(const QString& source, qlonglong step) {
  try {
    const std::filesystem::path path = source.toStdString();
    if (!QFileInfo(source).isDir()) return hashContent(readFile(path));
    const RunDirectory run = RunDirectory::open(path);
    return hashContent(readFile(step < 0 ? run.getBestCheckpointPath() : run.getStepCheckpointPath(step)));
  } catch (const InputError&) {
    return {};
  }
}

enum class OriginalStatus : std::uint8_t { Unchanged, Changed, Missing };

// `entry` is the element of `SavedView::models` for this model, or empty.
OriginalStatus checkOriginalModel(const QString& source, qlonglong step, const QJsonObject& entry) {
  const QString checkpointHash = entry["checkpointHash"].toString();
  if (!checkpointHash.isEmpty() && hashCheckpointFile(source, step) == checkpointHash)
    return OriginalStatus::Unchanged;
  // A checkpoint file with other metadata may still hold the same model.
  const auto original = encodeModel(source, step);
  if (!original) return OriginalStatus::Missing;
  const QString hash = entry["hash"].toString();
  return hash.isEmpty() || hashContent(original->bytes) == hash ? OriginalStatus::Unchanged
                                                                : OriginalStatus::Changed;
}

// Returns the path of the cached copy of `base64Content`, which is written only if it is absent or truncated.
std::filesystem::path extractModel(const QString& base64Content, const QString& name,
                                   const std::filesystem::path& cacheDirectory) {
  constexpr int kMaxNameLength = 60;
  const std::string bytes = QByteArray::fromBase64(base64Content.toLatin1()).toStdString();
  // The view file's own name and hash must not select a path outside `cacheDirectory`.
  const std::filesystem::path directory = cacheDirectory / hashContent(bytes).toStdString();
  std::filesystem::path file =
      directory /
      (name.left(kMaxNameLength).replace('/', '-').remove(QChar::Null).toStdString() + ".safetensors");
  if (std::error_code error; std::filesystem::file_size(file, error) != bytes.size()) {
    createDirectories(directory);
    writeFileAtomically(file, bytes);
  }
  return file;
}

SavedView decodeView(const QJsonObject& encoded) {
  return {parseName<PageId>(kPageNames, encoded["page"].toString().toStdString(), "page"),
          encoded["state"].toObject().toVariantMap(),
          encoded["title"].toString(),
          encoded["text"].toString(),
          encoded["exercise"].toString(),
          encoded["maximised"].toString(),
          encoded["splitters"].toObject().toVariantMap(),
          encoded["dataset"].toObject(),
          encoded["models"].toArray()};
}

QJsonObject encodeView(const SavedView& view) {
  return {{"page", toQString(getEnumName(kPageNames, view.page))},
          {"state", QJsonObject::fromVariantMap(view.state)},
          {"title", view.title},
          {"text", view.text},
          {"exercise", view.exercise},
          {"maximised", view.maximisedCard},
          {"splitters", QJsonObject::fromVariantMap(view.splitterSizes)},
          {"dataset", view.dataset},
          {"models", view.models}};
}

}  // namespace

ViewFile ViewFile::read(const QString& path) {
  return prefixErrorsWithSource(path.toStdString(), [&] {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
      throw InputError("cannot be read: {}", file.errorString().toStdString());
    if (file.size() > kMaxViewFileBytes)
      throw InputError("is larger than {} MiB, the limit of a saved view", kMaxViewFileBytes >> 20);
    QJsonParseError error{};
    const QJsonObject root = QJsonDocument::fromJson(file.readAll(), &error).object();
    if (error.error != QJsonParseError::NoError)
      throw InputError("is not a saved view: {} at byte {}", error.errorString().toStdString(), error.offset);
    const int version = root["format"].toInt();
    if (version > kFormatVersion)
      throw InputError("has format {}, and this version of TourLab reads up to format {}", version,
                       kFormatVersion);
    ViewFile content{root["title"].toString(), {}, root["models"].toObject()};
    for (const auto& view : root["views"].toArray()) content.views.push_back(decodeView(view.toObject()));
    if (version < 1 || content.views.empty())
      throw InputError("is not a saved view: it lacks the key format or views");
    return content;
  });
}

std::string ViewFile::encode() const {
  QJsonArray encodedViews;
  for (const SavedView& view : views) encodedViews << encodeView(view);
  const QByteArray json = QJsonDocument(QJsonObject{{"format", kFormatVersion},
                                                    {"title", title},
                                                    {"views", encodedViews},
                                                    {"models", modelContents}})
                              .toJson();
  if (json.size() > kMaxViewFileBytes) {
    throw InputError("the file would exceed {} MiB, the limit of a saved view; save this view in a new file",
                     kMaxViewFileBytes >> 20);
  }
  return json.toStdString();
}

void ViewFile::appendView(SavedView view, const Dataset& dataset) {
  if (view.page == PageId::Inspect || view.page == PageId::Compare || view.page == PageId::Analyse)
    view.dataset = encodeViewDataset(dataset);
  visitModels(view.state, [&](const QString& source, qlonglong step) {
    if (!QDir::isAbsolutePath(source)) return;
    // Hashed first: if training replaces the file before it is loaded, this hash never matches again.
    const QString checkpointHash = hashCheckpointFile(source, step);
    const auto model = encodeModel(source, step);
    if (!model) return;
    const QString hash = hashContent(model->bytes);
    view.models << QJsonObject{{"source", source},
                               {"step", step},
                               {"name", model->name},
                               {"hash", hash},
                               {"checkpointHash", checkpointHash}};
    if (model->bytes.size() <= kMaxEmbeddedModelBytes)
      modelContents[hash] = QString::fromLatin1(QByteArray::fromStdString(model->bytes).toBase64());
  });
  views.push_back(std::move(view));
}

ResolvedView ViewFile::resolveView(std::size_t index, const Dataset& current,
                                   const std::filesystem::path& cacheDirectory) const {
  ResolvedView resolved{views.at(index)};
  PageState& state = resolved.view.state;
  try {
    resolved.dataset = decodeViewDataset(resolved.view.dataset, current);
  } catch (const InputError& error) {
    resolved.missingItems << QString::fromUtf8(error.what());
    for (const char* key : {state_key::kInstance, state_key::kStep, state_key::kForced}) state.remove(key);
  }
  visitModels(state, [&](QString& source, qlonglong& step) {
    QJsonObject entry;
    for (const auto& candidate : std::as_const(resolved.view.models)) {
      if (const QJsonObject object = candidate.toObject();
          object["source"] == source && object["step"].toInteger() == step)
        entry = object;
    }
    if (!QDir::isAbsolutePath(source) && ModelPicker::isAvailableSource(source.toStdString())) return;
    if (const OriginalStatus status = checkOriginalModel(source, step, entry);
        status != OriginalStatus::Unchanged) {
      const QString hash = entry.value("hash").toString();
      if (!modelContents.contains(hash)) {
        resolved.missingItems << (status == OriginalStatus::Changed ? Page::tr("the model %1 has changed")
                                                                    : Page::tr("the model %1 is missing"))
                                     .arg(source);
        return;
      }
      source = toQString(
          extractModel(modelContents[hash].toString(), entry.value("name").toString(), cacheDirectory)
              .string());
      step = -1;
    }
    if (QFileInfo(source).isFile()) resolved.modelFiles.emplace_back(source.toStdString());
  });
  for (const char* key : {state_key::kRun, state_key::kSweep}) {
    if (const QString path = state.value(key).toString(); !path.isEmpty() && !QFileInfo::exists(path))
      resolved.missingItems << Page::tr("the %1 %2 is missing").arg(key, path);
  }
  return resolved;
}

QStringList listLessonPaths() {
  QStringList paths;
  for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name))
    paths << file.filePath();
  return paths;
}

}  // namespace tourlab::ui
