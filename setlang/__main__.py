from setlang.shell.cli import main

raise SystemExit(main())
