#include <QtWidgets>

#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/widgets.h"

namespace bonetrack {

void EditSettings(QWidget* parent, Session& session) {
  FormDialog dialog(parent, "Background and settings", "Apply");
  const std::optional<double> old = session.workspace.background_threshold();
  QCheckBox* masked = MakeCheck("Ignore pixels that never get brighter than", old.has_value());
  QDoubleSpinBox* threshold = MakeNumberField(0, 1, old.value_or(0.2), 2);
  dialog.Add("NCC and SAD", MakeRow({masked, threshold}));
  QDoubleSpinBox* nudge = dialog.Add("Arrow-key step", MakeNumberField(0.001, 100, session.view.nudge, 3));
  QSpinBox* speed =
      dialog.Add("Playback, frames a second", MakeWholeField(1, 240, session.view.frames_per_second));
  QSpinBox* rows = dialog.Add("Rows of camera panes", MakeWholeField(1, 10, session.view.pane_rows));
  dialog.Add("Work is saved in", new QLineEdit(PathText(session.workspace.trial().path.parent_path())))
      ->setReadOnly(true);
  dialog.Run([&] {
    session.workspace.SetBackgroundThreshold(masked->isChecked() ? std::optional(threshold->value())
                                                                 : std::nullopt);
    session.view.nudge = nudge->value();
    session.view.frames_per_second = speed->value();
    session.view.pane_rows = rows->value();
  });
}

bool EditJointSettings(QWidget* parent, Session& session) {
  const std::shared_ptr<const Trial> trial = session.workspace.shared_trial();
  ViewState::PerTrial& view = session.view.trial;
  QStringList names;
  for (const Bone& bone : trial->bones) names << Text(bone.name);
  FormDialog dialog(parent, "Joint angles", "Apply");
  const auto add_axes = [&](const AxesChoice& choice) {
    auto* field = dialog.Add("Its axes", new PathField(PathField::Kind::kFile, "axes", "Principal axes",
                                                       "Axes (*.tfm *.tra *.json)"));
    if (const auto* path = std::get_if<std::filesystem::path>(&choice.source))
      field->edit()->setText(PathText(*path));
    return field;
  };
  QComboBox* reference = dialog.Add("Reference bone", MakeChoice(names, session.Joint().first));
  PathField* reference_axes = add_axes(view.axes[0]);
  QComboBox* moving = dialog.Add("Moving bone", MakeChoice(names, session.Joint().second));
  PathField* moving_axes = add_axes(view.axes[1]);
  QComboBox* space = dialog.Add(".tfm and .tra axes are in",
                                MakeChoice({"The bone's frame", "The CT's frame, LPS", "The CT's frame, RAS"},
                                           static_cast<int>(view.axes[0].space)));
  QComboBox* order = dialog.Add("Cardan order", MakeChoice({"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}));
  order->setCurrentText(QString::asprintf("%c%c%c", 'x' + view.joint.order[0], 'x' + view.joint.order[1],
                                          'x' + view.joint.order[2]));
  const Smoothing old = view.joint.smoothing.value_or(Smoothing{100, 10});
  QCheckBox* smooth =
      dialog.Add(" ", MakeCheck("Zero-lag Butterworth filter", view.joint.smoothing.has_value()));
  QDoubleSpinBox* rate = dialog.Add("Frames a second", MakeNumberField(0.01, 100000, old.frame_rate_hz, 2));
  QDoubleSpinBox* cutoff = dialog.Add("Cut-off, Hz", MakeNumberField(0.01, 100000, old.cutoff_hz, 2));
  for (QWidget* field : {rate, cutoff}) {
    field->setEnabled(smooth->isChecked());
    QObject::connect(smooth, &QCheckBox::toggled, field, &QWidget::setEnabled);
  }
  return dialog.Run([&] {
    if (reference->currentIndex() == moving->currentIndex()) throw Error("Choose two different bones.");
    const auto choice = [&](const PathField* field) {
      return field->path().empty() ? AxesChoice()
                                   : AxesChoice{field->path(), static_cast<Space>(space->currentIndex())};
    };
    const std::array<AxesChoice, 2> axes = {choice(reference_axes), choice(moving_axes)};
    ChooseJointAxes(trial->bones[reference->currentIndex()], trial->bones[moving->currentIndex()], axes[0],
                    axes[1]);
    const std::optional<Smoothing> smoothing =
        smooth->isChecked() ? std::optional(Smoothing{rate->value(), cutoff->value()}) : std::nullopt;
    if (smoothing) Smooth({}, Vec3::Zero(), *smoothing);
    if (trial != session.workspace.shared_trial()) throw Error("Another trial was opened meanwhile.");
    view.reference_bone = reference->currentIndex();
    view.moving_bone = moving->currentIndex();
    view.axes = axes;
    view.joint = {.order = ParseCardanOrder(order->currentText().toStdString()), .smoothing = smoothing};
  });
}

}  // namespace bonetrack
