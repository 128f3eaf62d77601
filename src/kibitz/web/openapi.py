"""Prints the API's description, from which `npm run types` generates the page's types."""

import json

from kibitz.web.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app().openapi()))
