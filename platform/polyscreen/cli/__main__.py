from polyscreen.cli import main

main()
