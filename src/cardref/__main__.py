from cardref.cli import main

main()
