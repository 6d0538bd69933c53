from chunkstudio.cli.app import main

main()
