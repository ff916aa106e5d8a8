#include <QtWidgets>

#include "io/settings/filter_file.h"
#include "ui/panels/panels.h"
#include "ui/widgets.h"

namespace bonetrack {
namespace {

constexpr std::array<const char*, 4> kFilterNames = {"Sobel", "Contrast", "Gaussian", "Sharpen"};

struct Parameter {
  const char* name;
  double* value;
  double most;
};

std::vector<Parameter> ParametersOf(Filter& filter) {
  if (auto* sobel = std::get_if<SobelFilter>(&filter.kind))
    return {{"Blend", &sobel->blend, 1}, {"Scale", &sobel->scale, 10}};
  if (auto* contrast = std::get_if<ContrastFilter>(&filter.kind))
    return {{"Alpha", &contrast->alpha, 10}, {"Beta", &contrast->beta, 10}};
  if (auto* sharpen = std::get_if<SharpenFilter>(&filter.kind))
    return {{"Radius", &sharpen->radius, 10}, {"Contrast", &sharpen->contrast, 10}};
  return {{"Radius", &std::get<GaussianFilter>(filter.kind).radius, 10}};
}

// Edits a copy of one camera's filters, and is rebuilt whenever the workspace's differ from it.
class FiltersPanel : public QWidget {
 public:
  explicit FiltersPanel(Session& session)
      : session_(session), camera_(MakeChoice({})), scroll_(new QScrollArea) {
    auto* menu = new QMenu(this);
    menu->addAction("Load…", this, [this] { session_.Try([this] { Load(); }); });
    menu->addAction("Save…", this, [this] { session_.Try([this] { Store(); }); });
    menu->addAction("Copy to all cameras", this, [this] {
      session_.Try([this] { session_.workspace.SetFilters(kAllCameras, filters_); });
    });
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addLayout(MakeRow({camera_, MenuButton(Glyph::kOptions, "Load, save or copy", menu)}));
    layout->addWidget(scroll_);
    connect(camera_, &QComboBox::activated, this, [this] { Rebuild(); });
    session.Watch(this, [this] { Follow(); });
  }

 private:
  int camera() const { return camera_->currentIndex(); }

  static QToolButton* MenuButton(Glyph glyph, const QString& tip, QMenu* menu) {
    return MakeIconButton(glyph, tip, [menu] { menu->popup(QCursor::pos()); });
  }

  void Load() {
    if (const auto path = AskOpenFile(this, "Load filters", "Filters (*.vie)"); !path.empty())
      session_.workspace.SetFilters(camera(), ReadFilters(path));
  }

  void Store() {
    const auto path = AskSaveFile(this, "Save filters", "Filters (*.vie)",
                                  session_.workspace.trial().path.parent_path() / "filters.vie");
    if (!path.empty()) WriteFilters(path, filters_);
  }

  void Follow() {
    QStringList names;
    for (int index = 0; index < session_.workspace.camera_count(); ++index)
      names << QString("Camera %1").arg(index + 1);
    SetChoices(camera_, names, std::clamp<int>(camera(), 0, names.size() - 1));
    const std::pair<bool, bool> shown(session_.view.trial.show_radiograph[camera()],
                                      session_.view.trial.show_drr[camera()]);
    if (scroll_->widget() == nullptr || filters_ != session_.workspace.filters(camera()) || shown != shown_)
      Rebuild();
  }

  // The classic overlay is the one that shows what filters do.
  void Apply(const CameraFilters& filters, Gesture gesture = Gesture::kNone) {
    if (session_.view.overlay == OverlayMode::kOutlines) session_.view.overlay = OverlayMode::kClassic;
    session_.Try([&] { session_.workspace.SetFilters(camera(), filters, gesture); });
  }

  void AddParameter(QFormLayout* form, const Parameter& parameter) {
    QDoubleSpinBox* field =
        MakeNumberField(0, std::max(parameter.most, *parameter.value), *parameter.value, 2);
    field->setObjectName(parameter.name);
    field->setSingleStep(parameter.most / 100);
    field->setFocusPolicy(Qt::ClickFocus);
    connect(field, &QDoubleSpinBox::valueChanged, this,
            [this, target = parameter.value, gesture = session_.workspace.NewGesture()](double value) {
              *target = value;
              Apply(filters_, gesture);
            });
    form->addRow(MakeLabel(parameter.name, "hint"), field);
  }

  void AddChain(QFormLayout* form, const QString& title, std::vector<Filter> CameraFilters::* chain,
                std::vector<bool>& shown, const std::vector<Parameter>& own) {
    const auto edit = [this, chain](const std::function<void(std::vector<Filter>&)>& change) {
      return [this, chain, change] {
        CameraFilters next = filters_;
        change(next.*chain);
        Apply(next);
      };
    };
    auto* visible = new QCheckBox(title);
    visible->setChecked(shown[camera()]);
    visible->setStyleSheet("font-weight: bold");
    connect(visible, &QCheckBox::toggled, this,
            [this, &shown](bool on) { session_.Try([&] { shown.at(camera()) = on; }); });
    auto* menu = new QMenu(visible);
    for (const Filter& fresh : {Filter{SobelFilter()}, Filter{ContrastFilter()}, Filter{GaussianFilter()},
                                Filter{SharpenFilter()}}) {
      menu->addAction(kFilterNames[fresh.kind.index()], this,
                      edit([fresh](auto& list) { list.push_back(fresh); }));
    }
    form->addRow(MakeRow({visible, nullptr, MenuButton(Glyph::kAdd, "Add a filter", menu)}));
    for (const Parameter& parameter : own) AddParameter(form, parameter);
    for (size_t i = 0; i < (filters_.*chain).size(); ++i) {
      Filter& filter = (filters_.*chain)[i];
      auto* enabled = new QCheckBox(kFilterNames[filter.kind.index()]);
      enabled->setChecked(filter.enabled);
      connect(enabled, &QCheckBox::toggled, this,
              edit([i](auto& list) { list[i].enabled = !list[i].enabled; }));
      QToolButton* up = MakeIconButton(Glyph::kPrevious, "Apply earlier",
                                       edit([i](auto& list) { std::swap(list[i], list[i - 1]); }));
      up->setArrowType(Qt::UpArrow);
      up->setEnabled(i > 0);
      QHBoxLayout* row = MakeRow(
          {enabled, nullptr, up,
           MakeIconButton(Glyph::kClose, "Remove", edit([i](auto& list) { list.erase(list.begin() + i); }))});
      row->insertSpacing(0, 12);
      form->addRow(row);
      for (const Parameter& parameter : ParametersOf(filter)) AddParameter(form, parameter);
    }
  }

  void Rebuild() {
    // The old fields point into filters_, so they must fall silent first.
    if (QWidget* old = scroll_->widget()) {
      for (QObject* child : old->findChildren<QDoubleSpinBox*>()) child->blockSignals(true);
      scroll_->takeWidget()->deleteLater();
    }
    ViewState::PerTrial& view = session_.view.trial;
    filters_ = session_.workspace.filters(camera());
    shown_ = {view.show_radiograph[camera()], view.show_drr[camera()]};
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins(0, 0, 4, 0);
    form->setVerticalSpacing(3);
    form->addRow(
        MakeParagraph("For the classic overlay, NCC and SAD. The default tracker needs none.", "hint"));
    AddChain(form, "Radiograph", &CameraFilters::radiograph, view.show_radiograph, {});
    DrrSettings& rays = filters_.renderer;
    AddChain(form, "DRR", &CameraFilters::drr, view.show_drr,
             {{"Sample distance", &rays.sample_distance, 1},
              {"Intensity", &rays.ray_intensity, 1},
              {"Cutoff", &rays.cutoff, 1}});
    scroll_->setWidget(page);
  }

  Session& session_;
  QComboBox* camera_;
  QScrollArea* scroll_;
  CameraFilters filters_;
  std::pair<bool, bool> shown_;
};

}  // namespace

QWidget* MakeFiltersPanel(Session& session) { return new FiltersPanel(session); }

}  // namespace bonetrack
