"""Makes one call to the emulator, for a service that the tests have no client of.

Usage: call_aws.py SERVICE OPERATION ARGUMENTS_AS_JSON
"""

import json
import sys

from botocore.session import Session

if __name__ == "__main__":
    service, operation, arguments = sys.argv[1:]
    call = getattr(Session().create_client(service), operation)
    print(json.dumps(call(**json.loads(arguments)), default=str))
