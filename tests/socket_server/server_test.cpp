#include "socket_server/server.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QTcpSocket>
#include <QThread>
#include <fstream>

#include "io/trial/trial_layout.h"
#include "io/trial/write_trial.h"
#include "tests/support/folders.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

template <typename... Fields>
QByteArray Packed(char opcode, Fields... fields) {
  QByteArray bytes(1, opcode);
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
  return bytes;
}

class Served : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path path = WriteTrial(folder_.path(), phantom_.trial);
    WriteTrialPoses(folder_ / "Tracking", phantom_.trial, phantom_.truth);
    std::ofstream(path, std::ios::app) << "RenderResolution 48 40\n";
    workspace_.Open(path);
  }

  static bool Await(const std::function<bool()>& done) {
    for (const QDeadlineTimer deadline(120'000); !done() && !deadline.hasExpired(); QThread::usleep(200)) {
      QCoreApplication::processEvents();
      QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    return done();
  }

  std::unique_ptr<QTcpSocket> Connect() const {
    auto socket = std::make_unique<QTcpSocket>();
    socket->connectToHost(QHostAddress::LocalHost, server_.port());
    EXPECT_TRUE(socket->waitForConnected());
    socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    return socket;
  }

  static QByteArray Ask(QTcpSocket& socket, const QByteArray& request, int reply_bytes = 1) {
    socket.write(request);
    Await([&] {
      return socket.bytesAvailable() >= reply_bytes || socket.state() != QAbstractSocket::ConnectedState;
    });
    return socket.readAll();
  }

  int argc_ = 0;
  QCoreApplication application_{argc_, nullptr};
  const TempFolder folder_;
  const Phantom phantom_ = MakePhantom({.frames = 3, .width = 128, .height = 128});
  std::vector<std::string> log_;
  Workspace workspace_;
  Worker worker_{workspace_, PostTo(&application_)};
  Server server_{workspace_, worker_, {.port = 0, .log = [this](LogLevel, const std::string& line) {
                                         log_.push_back(line);
                                       }}};
};

TEST_F(Served, RequestsMayComeByteByByteOrJoined) {
  const auto client = Connect();
  const QByteArray set = Packed(7, 1, 2, 1.0, 2.0, 3.0, 134.8, -4.87, 2.98);
  for (const char byte : set.chopped(1)) {
    client->putChar(byte);
    client->flush();
    QCoreApplication::processEvents();
  }
  EXPECT_EQ(Ask(*client, set.right(1)), Packed(7));
  EXPECT_NEAR(SixNumbersFromPose(workspace_.PoseAt(1, 2))[3], 134.8, 1e-9);
  EXPECT_EQ(Ask(*client, Packed(5, 2) + Packed(14) + Packed(15) + Packed(16), 16),
            Packed(5) + Packed(14, 2) + Packed(15, 3) + Packed(16, 2));
}

TEST_F(Served, MatlabsShortImageRequestAndItsUnreadReplyWork) {
  const auto client = Connect();
  constexpr int kImageBytes = 9 + 3 * 48 * 40;
  const SixNumbers pose = SixNumbersFromPose(workspace_.PoseAt(1, 2));
  const QByteArray full = Ask(*client, Packed(10, 1, 0, pose), kImageBytes);
  EXPECT_EQ(full.left(9), Packed(10, 48, 40));
  EXPECT_GT(full.right(48 * 40).left(48 * 20).count('\xff'),
            full.right(48 * 20).count('\xff'));  // the lower bone comes first
  EXPECT_EQ(Ask(*client, Packed(10, 1, 0, 2.0), kImageBytes), full);
  EXPECT_EQ(Ask(*client, Packed(17, 1, 0) + Packed(14), 6), Packed(17) + Packed(14, 2));
  EXPECT_EQ(workspace_.bone(), 1);
}

TEST_F(Served, BadRequestsGetZeroAndAReasonAndTheConnectionLasts) {
  const auto client = Connect();
  for (const QByteArray& request :
       {Packed(5, 3), Packed(6, -2, 0), Packed(7, 0, 0, SixNumbers{NAN}), Packed(4, 0) + "/no/such.vie",
        Packed(11, 0, 0, 1, 10, 3.0, -3.0, 5, 1, 0, 0, 0), Packed(9, 1)}) {
    log_.clear();
    EXPECT_EQ(Ask(*client, request), Packed(0));
    EXPECT_THAT(log_, testing::Contains(testing::StartsWith("Refused")));
  }
  EXPECT_THAT(log_.back(), testing::HasSubstr("1.0"));
  EXPECT_EQ(Ask(*client, Packed(16), 5), Packed(16, 2));
  EXPECT_EQ(Ask(*client, Packed(99)), Packed(0));
  EXPECT_TRUE(Await([&] { return client->state() == QAbstractSocket::UnconnectedState; }));
}

TEST_F(Served, LongWorkBlocksNobodyAndEndsWithItsClient) {
  auto busy = Connect();
  busy->write(Packed(11, 0, 1, 1000, 1000, -3.0, 3.0, 1000, 1, 0, 0, 0));
  ASSERT_TRUE(Await([&] { return worker_.busy(); }));
  const auto other = Connect();
  EXPECT_EQ(Ask(*other, Packed(15), 5), Packed(15, 3));
  EXPECT_TRUE(worker_.busy());
  busy.reset();
  EXPECT_TRUE(Await([&] { return !worker_.busy(); }));
  EXPECT_FALSE(workspace_.dirty());
}

TEST_F(Served, HidingABoneDoesNotAffectItsTracking) {
  const auto client = Connect();
  const QByteArray optimise = Packed(11, 0, 1, 1, 10, -1.0, 1.0, 5, -1, 1, 0, 1);
  Ask(*client, optimise);
  const Pose shown = workspace_.PoseAt(0, 1);
  workspace_.Undo();
  EXPECT_EQ(Ask(*client, Packed(17, 0, 0) + optimise, 2), Packed(17) + Packed(11));
  EXPECT_EQ(workspace_.PoseAt(0, 1).matrix(), shown.matrix());
  EXPECT_FALSE(shown.isApprox(*phantom_.truth[0][2], 1e-5));
}

TEST_F(Served, LimitsAreEnforced) {
  EXPECT_THAT([&] { Server(workspace_, worker_, {.port = server_.port()}); }, Refuses("--port"));
  std::vector<std::unique_ptr<QTcpSocket>> clients;
  for (int i = 0; i < kMaxConnections; ++i)
    ASSERT_EQ(Ask(*clients.emplace_back(Connect()), Packed(16), 5).size(), 5);
  EXPECT_EQ(Ask(*Connect(), {}), Packed(0));
  clients.clear();
  ASSERT_TRUE(Await([&] { return server_.connection_count() == 0; }));
  EXPECT_THAT(Ask(*Connect(), "{" + QByteArray(17 << 20, ' ')).toStdString() + log_.back(),
              testing::HasSubstr("longer than"));
}

TEST_F(Served, ASeededStreamOfRandomRequestsIsAllAnswered) {
  Random random(10);
  const auto pick = [&](const auto& choices) {
    return choices[static_cast<size_t>(random.Uniform(0, choices.size()))];
  };
  const auto index = [&] { return pick(std::array{0, 0, 0, 1, 1, 1, 2, -1, 3, INT_MAX, INT_MIN}); };
  const auto number = [&] {
    return random.Uniform() < 0.9 ? random.Uniform(-40, 40)
                                  : pick(std::array<double, 6>{0, 800, -1e8, 1e300, NAN, 1e-310});
  };
  const auto pose = [&] { return SixNumbers{number(), number(), number(), number(), number(), number()}; };
  const auto flag = [&] { return pick(std::array{0, 1}); };
  const auto path = [&] {
    return QByteArray::fromStdString(
        (folder_ / pick(std::array{"phantom.cfg", "a.tra", "x/y.tra", "Volumes", "Volumes/upper.tif"}))
            .string());
  };
  const auto client = Connect();
  int accepted = 0;
  for (int i = 0; i < 400; ++i) {
    const std::array<QByteArray, 14> requests = {
        Packed(1) + path(),
        Packed(2, index(), flag(), flag(), flag(), flag(), flag(), flag()) + path(),
        Packed(3, index(), flag(), flag(), flag(), flag(), flag(), flag()) + path(),
        Packed(4, index()) + path(),
        Packed(5, index()),
        Packed(6, index(), index()),
        Packed(7, index(), index(), pose()),
        Packed(8, index(), pose()),
        Packed(9, number()),
        Packed(10, index(), index(), pose()),
        Packed(11, index(), index(), 1, 1, -std::abs(number()), number(), index(), index(), flag(), flag(),
               index()),
        Packed(12),
        Packed(15),
        Packed(17, index(), index())};
    const QByteArray request = pick(requests);
    const QByteArray reply = Ask(*client, request);
    ASSERT_THAT(reply.left(1), testing::AnyOf(Packed(0), request.left(1))) << i;
    accepted += reply.front() != 0 ? 1 : 0;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace bonetrack
