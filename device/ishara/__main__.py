from ishara.tools.cli import main

main()
