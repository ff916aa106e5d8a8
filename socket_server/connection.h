#pragma once

#include <QTcpSocket>
#include <QTimer>
#include <deque>

#include "socket_server/handler.h"
#include "socket_server/json_protocol.h"

namespace bonetrack::rpc {

// One client. Its requests are answered one at a time and in order. It deletes itself when the client goes.
class Connection : public QObject {
 public:
  Connection(QTcpSocket* socket, std::shared_ptr<Service> service, QObject* parent);
  ~Connection() override;

 private:
  void Pump();
  bool TakeBinary();
  bool TakeJson();
  void SplitLines();
  void Execute(const std::variant<Request, Failure>& content,
               const std::function<std::string(const Reply&)>& encode, const FitListener& on_fit);
  void Send(const std::string& bytes);
  void Close();

  QTcpSocket* socket_;
  std::shared_ptr<Service> service_;
  QTimer pause_;
  std::chrono::milliseconds silence_ = {};
  std::string received_;
  std::deque<JsonMessage> messages_;
  std::optional<bool> json_;  // known from the first byte
  bool busy_ = false;
  bool pumping_ = false;
  bool closing_ = false;
  std::stop_source job_;
};

}  // namespace bonetrack::rpc
