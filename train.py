"""Train an agent: python train.py model=impRL data=alias"""

from qraq.cli.train import main

if __name__ == "__main__":
    main()
