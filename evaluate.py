"""Test an agent: python evaluate.py checkpoint=FILE, or agent=NAME"""

from qraq.cli.evaluate import main

if __name__ == "__main__":
    main()
