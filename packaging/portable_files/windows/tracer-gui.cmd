@start "" "%~dp0runtime\pythonw.exe" -I -m tracer_gui.main %*
