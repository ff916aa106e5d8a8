bonetrack_test(socket_server bonetrack_socket_server Qt6::Network)
