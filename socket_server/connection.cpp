#include "socket_server/connection.h"

#include <fmt/core.h>

#include <QPointer>

#include "io/text/text.h"
#include "socket_server/binary_protocol.h"

namespace bonetrack::rpc {
namespace {

// A client that sends without reading is made to wait, by TCP itself.
constexpr qint64 kMostUnsent = qint64{16} << 20;
constexpr size_t kMostQueued = 256;

}  // namespace

Connection::Connection(QTcpSocket* socket, std::shared_ptr<Service> service, QObject* parent)
    : QObject(parent), socket_(socket), service_(std::move(service)) {
  socket->setParent(this);
  socket->setReadBufferSize(1 << 20);
  socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
  pause_.setSingleShot(true);
  connect(socket, &QTcpSocket::readyRead, this, &Connection::Pump);
  connect(socket, &QTcpSocket::bytesWritten, this, &Connection::Pump);
  connect(socket, &QTcpSocket::disconnected, this, &QObject::deleteLater);
  connect(&pause_, &QTimer::timeout, this, [this] {
    silence_ = pause_.intervalAsDuration();
    Pump();
  });
}

Connection::~Connection() {
  socket_->disconnect(this);
  job_.request_stop();
}

void Connection::Pump() {
  constexpr int kMostInOneTurn = 64;  // then other clients, and the window, get theirs
  if (pumping_) return;
  pumping_ = true;
  for (int taken = 0; !closing_; ++taken) {
    if (taken == kMostInOneTurn) {
      QTimer::singleShot(0, this, &Connection::Pump);
      break;
    }
    if (socket_->bytesAvailable() > 0 && received_.size() <= kMaxLineBytes) {
      received_ += socket_->readAll().toStdString();
      silence_ = {};
      pause_.stop();
    }
    if (!json_ && !received_.empty()) json_ = received_.front() == '{';
    if (json_ == true) SplitLines();
    if (!json_ || busy_ || closing_ || socket_->bytesToWrite() > kMostUnsent ||
        !(*json_ ? TakeJson() : TakeBinary()))
      break;
  }
  pumping_ = false;
}

bool Connection::TakeBinary() {
  if (received_.empty()) return false;
  const BinaryMessage message = DecodeBinary(received_, silence_);
  if (message.length == 0) {
    if (!pause_.isActive()) pause_.start(message.patience);
    return false;
  }
  const char opcode = received_.front();
  received_.erase(0, message.length);
  const Request* request = std::get_if<Request>(&message.content);
  const bool leaving = request != nullptr && std::holds_alternative<Disconnect>(*request);
  if (!leaving)
    Execute(message.content, [opcode](const Reply& reply) { return EncodeBinary(opcode, reply); }, {});
  if (leaving || message.fatal) Close();
  return true;
}

// A cancel does not wait for its turn: it stops the running request, and drops the tracking that is queued.
void Connection::SplitLines() {
  size_t start = 0;
  size_t end = received_.find('\n');
  for (; end != std::string::npos && messages_.size() < kMostQueued;
       start = end + 1, end = received_.find('\n', start)) {
    const std::string_view line = Trimmed(std::string_view(received_).substr(start, end - start));
    if (line.empty()) continue;
    JsonMessage message = DecodeJson(line);
    if (const Request* request = std::get_if<Request>(&message.content);
        request != nullptr && std::holds_alternative<Cancel>(*request)) {
      job_.request_stop();
      for (JsonMessage& queued : messages_) {
        const Request* waiting = std::get_if<Request>(&queued.content);
        if (waiting != nullptr && std::holds_alternative<TrackRange>(*waiting))
          queued.content = Failure{Worker::kCancelled};
      }
    }
    messages_.push_back(std::move(message));
  }
  received_.erase(0, start);
  if (end == std::string::npos && received_.size() > kMaxLineBytes) {
    const Failure failure = {fmt::format("a message is longer than {} MB", kMaxLineBytes >> 20)};
    service_->options.log(LogLevel::kWarning, "Refused: " + failure.message);
    Send(EncodeJson("null", failure, ErrorCode::kInvalidRequest));
    Close();
  }
}

bool Connection::TakeJson() {
  if (messages_.empty()) return false;
  const JsonMessage message = std::move(messages_.front());
  messages_.pop_front();
  const auto encode = [id = message.id, code = message.code](const Reply& reply) {
    return id ? EncodeJson(*id, reply, code) : "";
  };
  Execute(message.content, encode,
          [self = QPointer(this), id = message.id](const Fit& fit, const TrackProgress& progress) {
            if (self && id && self->socket_->bytesToWrite() < kMostUnsent)
              self->Send(EncodeProgress(*id, fit, progress));
          });
  return true;
}

void Connection::Execute(const std::variant<Request, Failure>& content,
                         const std::function<std::string(const Reply&)>& encode, const FitListener& on_fit) {
  busy_ = true;
  const auto finish = [self = QPointer(this), encode](const Reply& reply) {
    if (!self) return;
    if (const Failure* failure = std::get_if<Failure>(&reply))
      self->service_->options.log(LogLevel::kWarning, "Refused: " + failure->message);
    self->Send(encode(reply));
    self->busy_ = false;
    self->Pump();
  };
  if (const Failure* failure = std::get_if<Failure>(&content)) return finish(*failure);
  job_ = Handle(service_, std::get<Request>(content), finish, on_fit);
}

void Connection::Send(const std::string& bytes) {
  if (socket_->state() == QAbstractSocket::ConnectedState) socket_->write(bytes.data(), std::ssize(bytes));
}

void Connection::Close() {
  closing_ = true;
  socket_->disconnectFromHost();
}

}  // namespace bonetrack::rpc
