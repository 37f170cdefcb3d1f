from senseshift.cli.main import main

main()
