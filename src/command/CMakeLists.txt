prefilter_add_layer(command
  USES pipeline read
  SOURCES command.cpp command_line.cpp file_checks.cpp help.cpp prefilter_command.cpp)
