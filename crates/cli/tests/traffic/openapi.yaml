openapi: 3.0.3
servers:
  - url: https://shop.test/api
components:
  securitySchemes:
    session: {type: apiKey, in: cookie, name: sid}
  schemas:
    Account:
      type: object
      required: [email, password]
      properties:
        email: {type: string, format: email}
        password: {type: string}
    Item:
      required: [sku]
      properties:
        sku: {type: string, enum: [tea, mug, pot]}
    Order:
      allOf:
        - $ref: "#/components/schemas/Item"
        - required: [quantity]
          properties:
            id: {type: integer, readOnly: true}
            quantity: {type: integer, minimum: 1}
            note: {type: string}
paths:
  /register:
    post:
      requestBody: &account
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Account"}
  /login:
    post:
      requestBody: *account
  /cart:
    post:
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Item"}
  /orders:
    post:
      requestBody: &order
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        201: *order
  /orders/{order}/pay:
    post: {}
  /orders/{order}/ship:
    post: {}
