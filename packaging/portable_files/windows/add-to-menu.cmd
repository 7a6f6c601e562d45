@"%~dp0runtime\python.exe" -I -m add_to_menu
@pause
