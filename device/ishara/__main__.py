from ishara.cli import main

main()
